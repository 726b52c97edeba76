export const program = () => {};

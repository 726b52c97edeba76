/** The build puts the file's text in its place. */
declare module '*.txt' {
  const text: string;
  export default text;
}

const [RATE, DECAY, SQUARE_DECAY] = [0.05, 0.9, 0.999];

/** Gives the function that takes a step of Adam on `parameters`, in place. It holds two more arrays of their length. */
export function adam(parameters: Float32Array): (gradient: Float32Array) => void {
  const [mean, square] = [new Float32Array(parameters.length), new Float32Array(parameters.length)];
  let steps = 0;
  return (gradient) => {
    steps++;
    gradient.forEach((slope, i) => {
      mean[i] = DECAY * mean[i] + (1 - DECAY) * slope;
      square[i] = SQUARE_DECAY * square[i] + (1 - SQUARE_DECAY) * slope ** 2;
      parameters[i] -=
        (RATE * mean[i]) / (1 - DECAY ** steps) / (Math.sqrt(square[i] / (1 - SQUARE_DECAY ** steps)) + 1e-8);
    });
  };
}

export { type SimulatorOptions, simulator } from './simulator.js';

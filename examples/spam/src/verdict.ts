import type { Report } from './model.js';

const LEAST_ACCURACY = 0.95;

/** What is wrong with the runs, if anything. */
export function problemsWith(reports: readonly Pick<Report, 'accuracy' | 'sha256'>[]): string[] {
  const problems: string[] = [];
  if (!reports.every(({ accuracy }) => accuracy >= LEAST_ACCURACY))
    problems.push(`Accuracy is below ${100 * LEAST_ACCURACY}%.`);
  if (new Set(reports.map(({ sha256 }) => sha256)).size > 1) problems.push('The models differ.');
  return problems;
}

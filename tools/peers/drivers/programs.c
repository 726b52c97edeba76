/* The communication of small real programs, in MPI. src/programs.ts is its twin. It prints a line of JSON for each
 * program that its arguments name. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 8, ROW = 64, TOKENS = 256, HALO = 512, BIG = 16384 };
static int rank, size;
static unsigned step;
static float a[2 * BIG * MOST_RANKS], b[2 * BIG * MOST_RANKS];
static double edge[4][HALO];
#define WORLD MPI_COMM_WORLD

static void must(int holds) {
  if (!holds) fputs("wrong result\n", stderr), MPI_Abort(WORLD, 1);
}
static int draw(unsigned seed, int below) { return ((seed * 2654435761u) >> 8) % below; }

static void scalar(void) {
  double x = step + rank;
  MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  must(x == (double)step * size + size * (size - 1) / 2);
}
static void views(void) {
  const int length = 1 + draw(step, 4096), offset = draw(step + 7, 1024);
  a[offset] = rank;
  MPI_Allreduce(MPI_IN_PLACE, a + offset, length, MPI_FLOAT, MPI_MAX, WORLD);
  must(a[offset] == size - 1);
  a[offset] = 0;
}
static void mixed(void) {
  a[0] = rank;
  MPI_Allreduce(MPI_IN_PLACE, a, 1024, MPI_FLOAT, MPI_MAX, WORLD);
  MPI_Allgather(a, 1024, MPI_FLOAT, b, 1024, MPI_FLOAT, WORLD);
  MPI_Bcast(a, 1024, MPI_FLOAT, step % size, WORLD);
  must(a[0] == size - 1 && b[1024] == size - 1);
}
static void halo(void) {
  const int left = (rank + size - 1) % size, right = (rank + 1) % size;
  MPI_Request all[4];
  edge[0][0] = edge[1][0] = step;
  MPI_Irecv(edge[2], HALO, MPI_DOUBLE, right, 0, WORLD, all);
  MPI_Irecv(edge[3], HALO, MPI_DOUBLE, left, 1, WORLD, all + 1);
  MPI_Isend(edge[0], HALO, MPI_DOUBLE, left, 0, WORLD, all + 2);
  MPI_Isend(edge[1], HALO, MPI_DOUBLE, right, 1, WORLD, all + 3);
  MPI_Waitall(4, all, MPI_STATUSES_IGNORE);
  must(edge[2][0] == step && edge[3][0] == step);
  scalar();
}
static void round_trip(int length) {
  if (rank == 0) a[0] = step % 1000, MPI_Send(a, length, MPI_FLOAT, 1, 0, WORLD);
  if (rank < 2) MPI_Recv(b, length, MPI_FLOAT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE), must(b[0] == step % 1000);
  if (rank == 1) MPI_Send(b, length, MPI_FLOAT, 0, 0, WORLD);
}
static void request(void) { round_trip(2); }
static void pipeline(void) { round_trip(BIG); }
static void experts(void) {
  int out[MOST_RANKS], in[MOST_RANKS], from[MOST_RANKS], to[MOST_RANKS];
  for (int peer = 0; peer < size; peer++) out[peer] = ROW * draw(step * 64 + rank * 8 + peer, 2 * TOKENS / size);
  MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  for (int peer = 0, x = 0, y = 0; peer < size; x += out[peer], y += in[peer], peer++) from[peer] = x, to[peer] = y;
  MPI_Alltoallv(a, out, from, MPI_FLOAT, b, in, to, MPI_FLOAT, WORLD);
  MPI_Alltoallv(b, in, to, MPI_FLOAT, a, out, from, MPI_FLOAT, WORLD);
  must(in[0] == ROW * draw(step * 64 + rank, 2 * TOKENS / size));
}
static void late(void) {
  if (step % size == (unsigned)rank)
    for (const double end = MPI_Wtime() + 0.001; MPI_Wtime() < end;) {
    }
  scalar();
}

static double batch(void (*program)(void), int steps) {
  MPI_Barrier(WORLD);
  const double start = MPI_Wtime();
  for (int i = 0; i < steps; i++, step++) program();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, WORLD);
  return seconds;
}
static int ascending(const void* x, const void* y) { return (*(double*)x > *(double*)y) - (*(double*)x < *(double*)y); }

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*program)(void);
  } all[] = {{"scalar", scalar},   {"views", views},       {"mixed", mixed},     {"halo", halo},
             {"request", request}, {"pipeline", pipeline}, {"experts", experts}, {"late", late}};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  for (size_t p = 0; p < sizeof all / sizeof *all; p++) {
    int is_named = 0;
    for (int i = 1; i < argc; i++) is_named |= strcmp(argv[i], all[p].name) == 0;
    if (!is_named) continue;
    memset(a, 0, sizeof a);
    int steps = 2;
    while (batch(all[p].program, steps) < 0.02) steps *= 2;
    double samples[5];
    for (int i = 0; i < 5; i++) samples[i] = batch(all[p].program, steps) / steps * 1e6;
    qsort(samples, 5, sizeof *samples, ascending);
    if (rank == 0) printf("{\"name\":\"%s\",\"us\":%.3f}\n", all[p].name, samples[2]);
  }
  MPI_Finalize();
}

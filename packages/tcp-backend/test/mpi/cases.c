// Runs integer cases through MPI. Each case in the file is its operation, dtype, op and root, an N×N matrix of the
// counts that each rank sends to each, and every rank's input as a length and that many bytes. Each rank writes one
// line of hexadecimal for each case to OUTPUT.RANK.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kMaxRanks = 16, kMaxBytes = 1 << 20 };

static int rank, size, root, matrix[kMaxRanks][kMaxRanks];
static char name[32];
static _Alignas(8) unsigned char input[kMaxBytes], output[kMaxBytes];

static int Is(const char* operation) { return strcmp(name, operation) == 0; }

static int IndexIn(const char* list, const char* word) {
  int index = 0;
  for (const char* end = strstr(list, word); list < end; list++) index += *list == ' ';
  return index;
}

// Each pair is the map x -> ax + b. MPI gives the lower ranks' in `first`, and takes the result in `then`.
static void Compose(void* first, void* then, int* pairs, MPI_Datatype* type) {
  (void)type;
  const unsigned* left = first;
  unsigned* right = then;
  for (int i = 0; i < 2 * *pairs; i += 2) {
    right[i + 1] += right[i] * left[i + 1];
    right[i] *= left[i];
  }
}

// Returns the number of elements in the output.
static int Run(int count, MPI_Datatype type, int width, MPI_Op op) {
  const MPI_Comm world = MPI_COMM_WORLD;
  int sent[kMaxRanks], got[kMaxRanks], sent_at[kMaxRanks + 1] = {0}, got_at[kMaxRanks + 1] = {0};
  for (int other = 0; other < size; other++) {
    sent_at[other + 1] = sent_at[other] + (sent[other] = matrix[rank][other]);
    got_at[other + 1] = got_at[other] + (got[other] = matrix[other][rank]);
  }
  const int block = count / size, next = (rank + 1) % size, previous = (rank + size - 1) % size;
  memcpy(output, input, (size_t)count * width);

  if (Is("allReduce")) return MPI_Allreduce(input, output, count, type, op, world), count;
  if (Is("reduce")) return MPI_Reduce(input, output, count, type, op, root, world), count;
  if (Is("scan")) return MPI_Scan(input, output, count, type, op, world), count;
  if (Is("exclusive")) return MPI_Exscan(input, output, count, type, op, world), rank == 0 ? 0 : count;
  if (Is("indices")) return MPI_Allreduce(input, output, count / 2, MPI_2INT, MPI_MAXLOC, world), count;
  if (Is("customOp")) {
    MPI_Op compose;
    MPI_Op_create(Compose, 0, &compose);
    MPI_Scan(input, output, count / 2, MPI_2INT, compose, world);
    return MPI_Op_free(&compose), count;
  }
  if (Is("inPlace")) return MPI_Alltoall(MPI_IN_PLACE, 0, type, output, block, type, world), count;
  if (Is("offsets")) {
    for (int other = 0; other < size; other++) got[other] = block / 2, got_at[other] = (size - 1 - other) * block;
    return MPI_Allgatherv(input, block / 2, type, output, got, got_at, type, world), count;
  }
  if (Is("partial")) {
    MPI_Status status;
    MPI_Sendrecv(input, block, type, next, rank, output, count, type, previous, MPI_ANY_TAG, world, &status);
    MPI_Get_count(&status, type, got);
    return got[0] + status.MPI_TAG % 2;
  }
  if (Is("broadcast")) return MPI_Bcast(output, count, type, root, world), count;
  if (Is("allGather")) return MPI_Allgather(input, count, type, output, count, type, world), count * size;
  if (Is("reduceScatter")) return MPI_Reduce_scatter_block(input, output, block, type, op, world), block;
  if (Is("gather"))
    return MPI_Gather(input, count, type, output, count, type, root, world), rank == root ? count * size : 0;
  if (Is("scatter")) return MPI_Scatter(input, block, type, output, block, type, root, world), block;
  if (Is("allToAll")) return MPI_Alltoall(input, block, type, output, block, type, world), count;
  if (Is("allToAllV") || Is("allToAllVC"))
    return MPI_Alltoallv(input, sent, sent_at, type, output, got, got_at, type, world), got_at[size];
  if (Is("allGatherV")) return MPI_Allgatherv(input, count, type, output, got, got_at, type, world), got_at[size];
  if (Is("gatherV"))
    return MPI_Gatherv(input, count, type, output, got, got_at, type, root, world), rank == root ? got_at[size] : 0;
  if (Is("scatterV"))
    return MPI_Scatterv(input, sent, sent_at, type, output, sent[rank], type, root, world), sent[rank];
  if (Is("reduceScatterV")) return MPI_Reduce_scatter(input, output, sent, type, op, world), sent[rank];
  if (Is("barrier")) return MPI_Barrier(world), count;
  if (Is("sendRecv"))
    return MPI_Sendrecv(input, count, type, next, 0, output, count, type, previous, 0, world, MPI_STATUS_IGNORE), count;
  if (Is("split")) {
    MPI_Comm part;
    MPI_Comm_split(world, rank % 2, -rank, &part);
    MPI_Bcast(output, count, type, 0, part);
    return MPI_Comm_free(&part), count;
  }
  MPI_Win window;
  MPI_Win_create(Is("put") ? output : input, kMaxBytes, width, MPI_INFO_NULL, world, &window);
  MPI_Win_fence(0, window);
  if (Is("put"))
    MPI_Put(input, count / 2, type, next, count / 3, count / 2, type, window);
  else
    MPI_Get(output, count / 2, type, next, count / 3, count / 2, type, window);
  MPI_Win_fence(0, window);
  return MPI_Win_free(&window), count;
}

static int ReadInteger(FILE* file) {
  int value;
  if (fscanf(file, "%d", &value) != 1) MPI_Abort(MPI_COMM_WORLD, 1);
  return value;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const MPI_Datatype types[] = {MPI_INT8_T,  MPI_UINT8_T,  MPI_INT16_T, MPI_UINT16_T,
                                MPI_INT32_T, MPI_UINT32_T, MPI_INT64_T, MPI_UINT64_T};
  const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX, MPI_BAND, MPI_BXOR, MPI_BOR};
  char path[4096], dtype[8], op[8];
  snprintf(path, sizeof path, "%s.%d", argv[2], rank);
  FILE *cases = fopen(argv[1], "r"), *results = fopen(path, "w");
  while (fscanf(cases, "%31s %7s %7s %d", name, dtype, op, &root) == 4) {
    const int type = IndexIn("i8 u8 i16 u16 i32 u32 i64 u64", dtype), width = 1 << (type / 2);
    for (int i = 0; i < size * size; i++) matrix[i / size][i % size] = ReadInteger(cases);
    int count = 0;
    for (int owner = 0; owner < size; owner++) {
      const int bytes = ReadInteger(cases);
      if (owner == rank) count = bytes / width;
      for (int i = 0; i < bytes; i++) (owner == rank ? input : output)[i] = (unsigned char)ReadInteger(cases);
    }
    const int op_index = strcmp(op, "or") == 0 ? 6 : IndexIn("sum prod min max and xor", op);
    const int length = Run(count, types[type], width, ops[op_index]);
    for (int i = 0; i < length * width; i++) fprintf(results, "%02x", output[i]);
    fputc('\n', results);
  }
  fclose(results);
  return MPI_Finalize();
}

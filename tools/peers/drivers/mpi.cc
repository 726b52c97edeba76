#include "mpi_library.h"

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  Mpi mpi;
  Measure(mpi, argc, argv);
  MPI_Finalize();
}

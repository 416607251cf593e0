#!/bin/bash -l
#template title=OpenMP
#template about=One program with several threads on one node.
#template software=compiler
#SBATCH --job-name=openmp
#SBATCH --nodes=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=00:30:00
#SBATCH --output=%x-%j.out

export OMP_NUM_THREADS="$SLURM_CPUS_PER_TASK"

# Builds a small example. Put your own program here.
gcc -fopenmp -x c -o threads - <<'C'
#include <omp.h>
#include <stdio.h>
int main(void) {
    #pragma omp parallel
    printf("thread %d of %d\n", omp_get_thread_num(), omp_get_num_threads());
}
C
./threads

#!/bin/bash -l
#template title=MPI
#template about=Many copies of one program, across nodes.
#template software=compiler mpi
#template scheduler=slurm
#SBATCH --job-name=mpi
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --mem-per-cpu=2G
#SBATCH --time=00:30:00
#SBATCH --output=%x-%j.out

# srun starts one copy for each task. Put your MPI program in place of hostname.
srun --label --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" hostname

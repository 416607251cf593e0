#!/bin/bash -l
#template title=First job
#template about=Says hello from a compute node. Start here.
#template gpu=where-usual
#SBATCH --job-name=hello
#SBATCH --nodes=1
#SBATCH --cpus-per-task=1
#SBATCH --mem=4G
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out

echo "Hello from job $SLURM_JOB_ID on $(hostname)"
echo "CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES:-none}"

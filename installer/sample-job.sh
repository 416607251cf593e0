#!/bin/bash -l
#SBATCH --job-name=sample
#SBATCH --nodes=1
#SBATCH --gres=gpu:2
#SBATCH --time=00:05:00

echo "Hello from job $SLURM_JOB_ID, on node $SLURMD_NODENAME of partition $SLURM_JOB_PARTITION."
echo "CUDA_VISIBLE_DEVICES=$CUDA_VISIBLE_DEVICES"

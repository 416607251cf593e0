#!/bin/bash -l
#template title=Multi-GPU PyTorch
#template about=Distributed training with torchrun, one process a GPU.
#template software=python cuda pytorch
#SBATCH --job-name=pytorch
#SBATCH --nodes=1
#SBATCH --cpus-per-task=8
#SBATCH --gres=gpu:2
#SBATCH --mem=64G
#SBATCH --time=02:00:00
#SBATCH --output=%x-%j.out

# A stand-in until you upload your own train.py.
[ -e train.py ] || cat > train.py <<'PYTHON'
import torch.distributed as dist
dist.init_process_group("gloo")
print("process", dist.get_rank(), "of", dist.get_world_size())
dist.destroy_process_group()
PYTHON

torchrun --standalone --nproc_per_node=gpu train.py

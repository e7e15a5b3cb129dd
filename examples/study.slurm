#!/bin/bash
# One shard of a study for each task of a Slurm job array. It has not been
# tested on a cluster. Submit it, and then the merge:
#
#   job=$(sbatch --parsable study.slurm reef.site --truth-cover cover.tif)
#   sbatch --dependency="afterok:$job" --wrap 'reefnode study --merge shards --out study'
#
# A task that runs out of time keeps its finished runs: submit the array again.
# Every node must run the same reefnode binary on the same kind of processor.
#
#SBATCH --job-name=reefnode-study
#SBATCH --array=1-8
#SBATCH --cpus-per-task=8
#SBATCH --mem=4G
#SBATCH --time=02:00:00
set -euo pipefail

# The top of --array above. Slurm's own count would be wrong when only some
# tasks are submitted again.
shards=8

export GOMAXPROCS="${SLURM_CPUS_PER_TASK:-1}"
exec reefnode study "$@" --shard "${SLURM_ARRAY_TASK_ID:?submit this with sbatch}/$shards" --out shards

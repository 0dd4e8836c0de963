#!/usr/bin/env bash
# facespace-mpi, with every rank on this machine.
[[ -x $1/facespace-mpi ]] && command -v mpiexec >/dev/null || exit 77
# shellcheck source=tests/cli/long_runs.sh
source "$(dirname "$0")/long_runs.sh"

export HYDRA_LAUNCHER=fork UCX_TLS=self,sm UCX_MEM_EVENTS=no
# MPI finds the cores through hwloc, whose optional plugins leak. They are unloaded before
# LeakSanitizer looks, so no suppression can name them; this folder has none to load.
export HWLOC_PLUGINS_PATH=$scratch
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1

# launched STATUS ARGUMENT...: as `exits`, for mpiexec.
launched() {
    local expected=$1 status=0
    shift
    timeout 100 mpiexec "$@" </dev/null >out 2>err || status=$?
    ((status == expected)) || fail "mpiexec $* gave status $status, not $expected"
}

once() {
    (($(grep -cF -- "$1" err) == 1)) || fail "'$1' does not appear once"
}

for ranks in 1 2 4; do
    launched 0 -n $ranks facespace-mpi "${evaluation[@]}"
    matches evaluation
    launched 0 -n $ranks facespace-mpi "${reproduction[@]}"
    matches reproduction
    launched 0 -n $ranks facespace-mpi "${open_set[@]}"
    matches open_set
done

# One trial, whose pipelines are spread. Each warning arises on whichever rank has its pipeline.
single=(evaluate data.csv "${data[@]}" --test data.csv "${pipelines[@]}" --json
    -p 'unit | lda(components=5) | knn' -p 'lda(components=5) | tree')
expect single "${single[@]}"
holds err "warning: lda"
sort err >messages
launched 0 -n 4 facespace-mpi "${single[@]}" --report page.html
matches single
sort err | cmp -s - messages || fail "the messages differ from the plain command's"
holds page.html forest

unfinished half "${evaluation[@]}"
halve half
launched 0 -n 2 facespace-mpi "${evaluation[@]}" --checkpoint half
once "resuming from half"
matches evaluation
[[ ! -e half ]] || fail "success left the checkpoint"

launched 2 -n 2 facespace-mpi train data.csv -o model.fsp
once "only evaluate and reproduce"
launched 1 -n 3 facespace-mpi evaluate absent.csv
once absent.csv
launched 1 -n 1 facespace-mpi "${endless[@]}" : -n 1 facespace-mpi evaluate absent.csv
once "rank 1: facespace: "
once absent.csv
sed '2s/^[^,]*/0.5005/' data.csv >other.csv
launched 1 -n 1 facespace-mpi "${evaluation[@]}" : -n 1 facespace-mpi "${evaluation[@]/data.csv/other.csv}"
once "every rank must read the same files"
[[ ! -s out ]] || fail "a failure printed a result"

# A signal to rank 1 alone ends all.
# shellcheck disable=SC2016
timeout 100 mpiexec -n 1 facespace-mpi "${endless[@]}" --checkpoint stopped : \
    -n 1 bash -c 'echo $$ >second; exec facespace-mpi "$@"' - "${endless[@]}" </dev/null >out 2>err &
soon has_trials stopped
kill "$(<second)"
! wait $! || fail "a stopped job succeeded"
once "rank 1: facespace: cancelled"
once "the same command will resume"

#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster of its own. The namespaces give it a network of only loopback, and
# end its daemons and jobs with it. Exits with 77 where Slurm or the rights are absent.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
isolate=(unshare --net --uts --pid --fork --kill-child --mount-proc)

skip() {
    echo "skipped: $1"
    exit 77
}

if [[ ${1:-} != --inside ]]; then
    for program in slurmctld slurmd sbatch munged mungekey unshare ip; do
        command -v $program >/dev/null || skip "$program is not installed"
    done
    ((EUID == 0)) || skip "Slurm's daemons need root"
    "${isolate[@]}" true 2>/dev/null || skip "this system allows no namespaces"
    cluster=$(mktemp -d /tmp/cugrade-slurm-XXXXXX)
    trap 'rm -rf "$cluster"' EXIT
    "${isolate[@]}" bash "$0" --inside "$cluster" "$@"
    exit
fi

cluster=$2
shift 2
chmod 755 "$cluster"
mkdir "$cluster"/{state,spool,munge,dev}
for gpu in 0 1; do mknod "$cluster/dev/gpu$gpu" c 1 3 || skip "this system allows no device files"; done
echo "Name=gpu Type=mock File=$cluster/dev/gpu[0-1]" >"$cluster/gres.conf"
export SLURM_CONF=$cluster/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$cluster/munge/sock
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/ctld.pid
SlurmdPidFile=$cluster/d.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
ReturnToService=2
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MaxArraySize=3
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16384 Gres=gpu:mock:2 Features=fast
PartitionName=main Nodes=localhost Default=YES MaxTime=INFINITE State=UP
PartitionName=short Nodes=localhost MaxTime=10 State=UP
END

await() {
    for ((try = 0; try < 600; try++)); do
        "$@" && return
        sleep 0.1
    done
    cat "$cluster"/*.log
    echo "the cluster did not start"
    exit 1
}
is_idle() { [[ $(sinfo --noheader --partition=main --format=%T 2>/dev/null) == idle ]]; }

hostname localhost
ip link set lo up
ip addr add 127.0.0.2/8 dev lo  # With 127.0.0.1 alone, getaddrinfo finds nothing.
mungekey --create --keyfile "$cluster/munge/key"
munged --foreground --force --socket="$cluster/munge/sock" --key-file="$cluster/munge/key" \
    --pid-file="$cluster/munge/pid" --seed-file="$cluster/munge/seed" &>"$cluster/munged.log" &
await test -S "$cluster/munge/sock"
slurmctld -D &>"$cluster/slurmctld.log" &
slurmd -D -N localhost &>"$cluster/slurmd.log" &
await is_idle
CUGRADE_TEST_CLUSTER=$cluster "$@"

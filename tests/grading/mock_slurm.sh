#!/usr/bin/env bash
# Plays Slurm's commands, by the name that started it, for a site whose jobs all go to the cluster "far". It holds one
# task. That waits with the reason in $MOCK_SLURM/reason, and runs once the file is gone.
cd "$MOCK_SLURM" || exit
echo "${0##*/} $*" >>log
[[ ${0##*/} == sbatch || " $* " == *" -M far "* ]] || exit 0

case ${0##*/} in
    scontrol) printf 'Configuration\nMaxArraySize = 10\n' ;;
    sinfo) printf 'CLUSTER: far\nmain*|1|(null)\n' ;;
    sbatch) echo "${*: -1}" >script && echo '7;far' ;;
    scancel) rm script ;;
    squeue)
        echo 'CLUSTER: far'
        [[ -e script ]] || exit 0
        script=$(<script)
        folder=${script%/*}
        [[ -e reason ]] && echo "${folder##*/}|0|7_0|PENDING|$(<reason)" && exit
        rm script
        SLURM_ARRAY_TASK_ID=0 bash "$script" &>"$folder/0.log"
        ;;
esac

# shellcheck shell=bash
# For a machine with no conda client. It needs conda.sh.

# Prints the commands that put micromamba into the folder $1, which is shell text such as ~/.local/bin.
micromamba_commands() {
    local releases=https://github.com/mamba-org/micromamba-releases/releases/latest/download
    echo "curl -fL --retry 3 --create-dirs -o $1/micromamba $releases/micromamba-$(conda_platform)"
    echo "chmod +x $1/micromamba"
}

# The same prompt for root as for any other user.
# shellcheck shell=sh
PS1='$ '

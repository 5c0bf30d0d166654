#!/bin/sh
# Leads the process group of one child of wfth, and ends that child's family when wfth dies,
# which closes our input. $1 is the variable that only that family has in its environment.
trap '' HUP INT TERM
read -r _
PATH=$PATH:/usr/bin:/bin

signal_strays() {
    grep -lszxF "$2=1" /proc/[0-9]*/environ | while IFS=/ read -r _ _ pid _; do
        kill "-$1" "$pid"
    done
}

kill -TERM 0
signal_strays TERM "$1"
sleep 0.5
signal_strays KILL "$1"
kill -KILL 0

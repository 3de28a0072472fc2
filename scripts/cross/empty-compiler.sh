#!/bin/sh
# Stands in for a C compiler and an archiver: it creates each output file, empty.
for arg; do
  case $arg in
    -Fo*) : >"${arg#-Fo}" ;;
    -out:*) : >"${arg#-out:}" ;;
    -*) ;;
    *.o | *.a) : >>"$arg" ;;
  esac
done

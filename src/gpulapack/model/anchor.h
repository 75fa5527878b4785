/* See anchor.c. Where the program has a LAPACK, these are its. */
#pragma once

#include "model/call.h"

int64_t LAPACKE_lsame(char a, char b);
int64_t iladiag_(const char *diagonal, size_t length);

/* The calls of geev that only the host answers as LAPACK would. */
#pragma once

#include "model/call.h"

/* Whether the call asks for left vectors, or has the matrix of an earlier one that did. A program
 * may pair the two calls' results by their places, and the GPU orders eigenvalues in its own way.
 */
bool involves_left_vectors(const struct call *call);

/* LAPACK first scales rows and columns to like norms, which can gain many digits. cuSOLVER does not
 * say that it does. */
bool needs_balancing(const struct call *call);

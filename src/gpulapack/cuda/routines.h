/* The routines, on device memory. Each is written once for all four precisions. */
#pragma once

#include "cuda/work.h"

/* Looks at the inputs, and runs the call's routine. With `cautious`, it also fails where the scale
 * of an input or a pivot is extreme, or a result is not finite. */
void run_routine(struct work *work, struct call *call, bool cautious);

void run_lu(struct work *work, struct call *call);
void run_cholesky(struct work *work, struct call *call);
void run_qr(struct work *work, struct call *call);
void run_symmetric(struct work *work, struct call *call);
void run_svd(struct work *work, struct call *call);
void run_geev(struct work *work, struct call *call);

/* Whether squares of numbers this large, or this small, come near the ends of the precision's
 * range. */
bool is_extreme(enum precision precision, double largest);

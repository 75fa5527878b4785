"""every.py N: as plain.py, but each routine in each precision, through SciPy's wrappers."""

import sys
import time

import numpy
from scipy.linalg import get_lapack_funcs

n = int(sys.argv[1])
random = numpy.random.default_rng(1)


def step(name, *arguments, answer, **options):
    """`answer` picks, among the results, numbers that do not depend on signs or on order."""
    if a.dtype.kind == "c" and name[:2] in ("or", "sy"):
        name = {"or": "un", "sy": "he"}[name[:2]] + name[2:]
    routine = get_lapack_funcs(name, (a,))
    began = time.perf_counter()
    *results, info = routine(*arguments, **options)
    seconds = time.perf_counter() - began
    assert info == 0, name
    print(routine.typecode + name, f"{seconds:.6f}", float(abs(results[answer]).sum()))
    return results


for dtype in map(numpy.dtype, "fdFD"):
    a = random.uniform(-1, 1, (n, n)) + (1j * random.uniform(-1, 1, (n, n)) if dtype.kind == "c" else 0)
    a = numpy.asfortranarray(a + 2 * n**0.5 * numpy.eye(n), dtype)
    b = a[:, :7].conj() + 1
    hermitian = numpy.asfortranarray(a + a.conj().T)
    definite = hermitian + dtype.type(n) * numpy.eye(n, dtype=dtype, order="F")
    room = 64 * n
    few = (slice(n // 3),) * 2  # reference LAPACK's QR iteration would take minutes at the full order

    lu, pivots = step("getrf", a, answer=0)
    step("getrs", lu, pivots, b, answer=0)
    step("gesv", a, b, answer=2)
    step("getri", lu, pivots, lwork=room, answer=0)
    (factor,) = step("potrf", definite, answer=0)
    step("potrs", factor, b, answer=0)
    step("posv", definite, b, answer=1)
    step("potri", factor, answer=0)
    qr, tau, _ = step("geqrf", a, lwork=room, answer=0)
    step("orgqr", qr, tau, lwork=room, answer=0)
    step("ormqr", "L", "N", qr, tau, a, room, answer=0)
    step("gels", a, b, lwork=room, answer=1)
    step("syev", hermitian[few], lwork=room, answer=0)
    step("syevd", hermitian, answer=0)
    step("syevr", hermitian, lwork=room, answer=0)
    step("sygv", hermitian[few], definite[few], lwork=room, answer=0)
    step("sygvd", hermitian, definite, answer=0)
    step("gesvd", a[few], lwork=4 * room, answer=1)
    step("gesdd", a, answer=1)
    step("geev", a, compute_vl=0, lwork=4 * room, answer=0)

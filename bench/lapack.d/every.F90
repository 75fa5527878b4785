! every N: as plain, but each routine once, in the precision that the macro LETTER names.
#define JOIN(name) PASTED(LETTER)name
#define PASTED(text) text
#define ONE_OF(real_name, complex_name) JOIN(EITHER(real_name,complex_name))
#if defined(COMPLEX_NUMBERS)
#define SCALAR complex
#define EITHER(real_name, complex_name) complex_name
#define WORK work, size(work), reals
#define ALL_WORK WORK, size(reals), integers, size(integers)
#define VALUES tau
#define THEIR_SIZES abs(tau)
#else
#define SCALAR real
#define EITHER(real_name, complex_name) real_name
#define WORK work, size(work)
#define ALL_WORK WORK, integers, size(integers)
#define VALUES w, reals
#define THEIR_SIZES hypot(w, reals(:n))
#endif

program every
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  SCALAR(BYTES), allocatable :: general(:, :), hermitian(:, :), a(:, :), b(:, :), c(:, :), tau(:), work(:)
  real(BYTES), allocatable :: w(:), reals(:)
  integer, allocatable :: pivots(:), integers(:)
  real(BYTES), parameter :: zero = 0
  integer :: n, few, found, info, i
  integer(int64) :: began
  character(len=16) :: argument

  call get_command_argument(1, argument)
  read (argument, *) n
  ! Reference LAPACK's QR iteration would take minutes at the full order.
  few = n/3
  allocate (reals(6*n*n + 64*n), work(4*n*n + 256*n), w(n), tau(n), pivots(2*n), integers(16*n))
  call random_init(repeatable=.true., image_distinct=.false.)
  call random_number(reals)
  general = reshape(2*reals - 1, [n, n])
  hermitian = general + transpose(general)
  do i = 1, n
    general(i, i) = general(i, i) + 2*sqrt(real(n))
    hermitian(i, i) = hermitian(i, i) + n
  end do

  call begin(general)
  call JOIN(getrf)(n, n, a, n, pivots, info)
  call report('getrf', abs(a(:, n)))
  call JOIN(getrs)('N', n, 7, a, n, pivots, b, n, info)
  call report('getrs', abs(b(:, 1)))
  call JOIN(getri)(n, a, n, pivots, work, size(work), info)
  call report('getri', abs(a(:, n)))
  call begin(general)
  call JOIN(gesv)(n, 7, a, n, pivots, b, n, info)
  call report('gesv', abs(b(:, 1)))

  call begin(hermitian)
  call JOIN(potrf)('U', n, a, n, info)
  call report('potrf', abs(a(:, n)))
  call JOIN(potrs)('U', n, 7, a, n, b, n, info)
  call report('potrs', abs(b(:, 1)))
  call JOIN(potri)('U', n, a, n, info)
  call report('potri', abs(a(:, n)))
  call begin(hermitian)
  call JOIN(posv)('U', n, 7, a, n, b, n, info)
  call report('posv', abs(b(:, 1)))

  call begin(general)
  call JOIN(geqrf)(n, n, a, n, tau, work, size(work), info)
  call report('geqrf', abs(a(:, n)))
  call ONE_OF(ormqr,unmqr)('L', 'N', n, n, n, a, n, tau, b, n, work, size(work), info)
  call report(EITHER('ormqr','unmqr'), abs(b(:, 1)))
  call ONE_OF(orgqr,ungqr)(n, n, n, a, n, tau, work, size(work), info)
  call report(EITHER('orgqr','ungqr'), abs(a(:, n)))
  call begin(general)
  call JOIN(gels)('N', n, n, 7, a, n, b, n, work, size(work), info)
  call report('gels', abs(b(:, 1)))

  call begin(general)
  call ONE_OF(syevd,heevd)('V', 'U', n, a, n, w, ALL_WORK, info)
  call report(EITHER('syevd','heevd'), abs(w))
  call begin(general)
  call ONE_OF(syevr,heevr)('V', 'A', 'U', n, a, n, zero, zero, 0, 0, zero, found, w, b, n, pivots, ALL_WORK, info)
  call report(EITHER('syevr','heevr'), abs(w))
  call begin(general)
  call ONE_OF(sygvd,hegvd)(1, 'V', 'U', n, a, n, b, n, w, ALL_WORK, info)
  call report(EITHER('sygvd','hegvd'), abs(w))
  call begin(general)
  call ONE_OF(syev,heev)('V', 'U', few, a, n, w, WORK, info)
  call report(EITHER('syev','heev'), abs(w(:few)))
  call begin(general)
  call ONE_OF(sygv,hegv)(1, 'V', 'U', few, a, n, b, n, w, WORK, info)
  call report(EITHER('sygv','hegv'), abs(w(:few)))

  call begin(general)
  call JOIN(gesdd)('A', n, n, a, n, w, b, n, c, n, WORK, integers, info)
  call report('gesdd', w)
  call begin(general)
  call JOIN(gesvd)('A', 'A', few, few, a, n, w, b, n, c, n, WORK, info)
  call report('gesvd', w(:few))
  call begin(general)
  call JOIN(geev)('N', 'V', n, a, n, VALUES, b, n, c, n, WORK, info)
  call report('geev', THEIR_SIZES)

contains

  subroutine begin(matrix)
    SCALAR(BYTES), intent(in) :: matrix(:, :)

    a = matrix
    b = hermitian
    c = hermitian
    call system_clock(began)
  end subroutine

  subroutine report(step, answer)
    character(len=*), intent(in) :: step
    real(BYTES), intent(in) :: answer(:)
    integer(int64) :: ended, rate

    call system_clock(ended, rate)
    if (info /= 0) error stop step//' failed'
    print '(a, f12.6, es25.16)', QUOTED_LETTER//step, real(ended - began, real64)/rate, sum(real(answer, real64))
    call system_clock(began)
  end subroutine
end program

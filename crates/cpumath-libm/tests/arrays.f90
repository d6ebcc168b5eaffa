! Array expressions over Fortran's intrinsics. Prints a hash of their results.
program arrays
  use, intrinsic :: iso_fortran_env, only: int32, real32, real64
  implicit none
  integer, parameter :: n = 1003
  real(real64) :: x(n)
  real(real32) :: y(n)
  integer :: i

  do i = 1, n
    x(i) = (i + command_argument_count()) / 100.0_real64
  end do
  y = real(x, real32)
  x = exp(x) * sin(x) + x**2.4_real64 + erf(x)
  y = exp(y) * sin(y) + y**2.4_real32 + erf(y)
  print '(2z9)', iparity(transfer(x, [0_int32])), iparity(transfer(y, [0_int32]))
end program arrays

module mesh
contains
  subroutine refine(x)
    real :: x
    x = x * 2
  end subroutine
end module

subroutine solve(x)
  use mesh
  real :: x
  call refine(x)
end subroutine

program heat
  real :: x
  x = 1
  call solve(x)
  call step()
  print *, x
contains
  subroutine step()
    x = x + 1
  end subroutine
end program

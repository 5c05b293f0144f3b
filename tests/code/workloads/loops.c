/* One loop that can be vectorized, and one in which each step needs the one before. */
#define LENGTH 4096

static float xs[LENGTH], ys[LENGTH];

static float
square (float x)
{
  return x * x;
}

/* With less arithmetic, every sample of a short run can fall on the loads and stores. */
static __attribute__ ((noipa)) void
independent (float *restrict sums, const float *restrict terms)
{
  for (int i = 0; i < LENGTH; i++) /* vectorizes */
    sums[i] += square (square (square (square (square (terms[i])))));
}

static __attribute__ ((noipa)) void
chained (float *steps)
{
  for (int i = 1; i < LENGTH; i++) /* does not vectorize */
    steps[i] = ((steps[i - 1] * 0.75F + 1) * 0.25F + 2) * 0.125F + 3;
}

int
main (void)
{
  for (int round = 0; round < 8000; round++)
    {
      for (int i = 0; i < 16; i++)
        independent (xs, ys);
      chained (ys);
    }
  return 0;
}

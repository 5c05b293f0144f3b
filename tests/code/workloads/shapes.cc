// A constructor with two symbols and a cold part, and two methods that the compiler merges.
volatile int sink;

__attribute__ ((cold, noipa)) void
rare ()
{
  sink--;
}

struct Shape
{
  explicit Shape (int sides);
  virtual int area () const;
  virtual int girth () const;
};

__attribute__ ((noipa)) Shape::Shape (int sides)
{
  if (sides == 1)
    {
      rare ();
      sink *= 3;
    }
  sink++;
}

int
Shape::area () const
{
  return sink * 7 + sink;
}

int
Shape::girth () const
{
  return sink * 7 + sink;
}

int
main (int argc, char **argv)
{
  return Shape (argc).area ();
}

/* Overloads, a template and an operator. */
namespace geo
{
template <typename T> struct Grid
{
  T cell;
  __attribute__ ((noipa)) T operator() (int scale) const { return cell * scale; }
};

__attribute__ ((noipa)) int
area (int side)
{
  return side * side;
}

__attribute__ ((noipa)) int
area (double radius)
{
  return (int) (3 * radius * radius);
}
}

int
main (int argc, char **)
{
  return geo::area (argc) + geo::area (0.5) + (int) geo::Grid<long>{ 2 }(argc);
}

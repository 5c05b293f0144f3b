# A small build in which one chain of jobs takes most of the time: a script writes a large table, which is then compiled.
shop: main.o price.o stock.o table.o
	cc $^ -o $@

%.o: %.c
	cc -O2 -c $<

table.c:
	awk 'BEGIN { for (n = 0; n < 200; n++) { for (i = s = 0; i < 16000; i++) s = (s * 31 + i + n) % 9973; \
	  print "int rate" n "(int x) { return x * " s " / 7 + x % " n + 2 "; }" } }' > $@

main.c:
	echo 'int main(void) { return 0; }' > $@

price.c stock.c:
	echo 'int $(basename $@)(int x) { return x + 1; }' > $@

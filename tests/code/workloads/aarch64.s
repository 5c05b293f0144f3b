# AArch64 code as data, so that any assembler takes it.
        .text
        .globl  _start
        .type   _start, %function
_start: .long   0xf9400020      /* ldr x0, [x1] */
        .long   0x94000002      /* bl scale */
        .long   0xd65f03c0      /* ret */
        .size   _start, . - _start

        .type   scale, %function
scale:  .long   0x1e620820      /* fmul d0, d1, d2 */
        .long   0x4e22d420      /* fadd v0.4s, v1.4s, v2.4s */
        .long   0xffffffff      /* no instruction */
        .long   0xd65f03c0      /* ret */
        .size   scale, . - scale

# Instructions that Capstone 4 lacks or misreads, in every encoding. They never run.
	.text
	.globl main
	.type main, @function
main:
	vpternlogd $0xca, 0x40(%rax,%rbx,4), %zmm1, %zmm2
	vpcmpub $1, 0x1234(%rip), %zmm3, %k1{%k2}
	vpshldvw 0x12345(%rsp), %zmm20, %zmm21
	vpsrlw $3, %zmm17, %zmm18
	vaddph (%r13), %zmm1, %zmm2
	vfmadd132ph %zmm1, %zmm2, %zmm3
	vpsubw (%rdi,%r8), %zmm20, %zmm20
	vpscatterdd %zmm20, -2(%r14,%zmm3){%k1}
	vpmovm2d %k5, %zmm3
	kmovq %k1, %rax
	kshiftlq $7, %k1, %k2
	kortestd %k0, %k1
	{vex} vpdpbusd 8(,%rcx,2), %ymm1, %ymm2
	ldtilecfg (%rax)
	tileloadd 64(%rax,%rbx,1), %tmm1
	tdpbssd %tmm1, %tmm2, %tmm3
	tilerelease
	gf2p8affineqb $5, 16(%rax), %xmm1
	movdir64b 0x100(%rsi), %rdi
	serialize
	rdpid %rax
	ud1 2(%eax), %eax
	vprotd $3, %xmm1, %xmm2
	vzeroupper
	add $1, %eax
	ret
	.size main, .-main
	.section .note.GNU-stack, "", @progbits

# Routines as people write them, with few types and sizes.
	.text
	.globl main
	.type main, @function
main:
	call kernel
	.globl within_main
within_main:
	ret
	.size main, .-main

	.type sizeless, @function
sizeless:
	ret

	.globl kernel
kernel:
	mov $9, %edi
top:
	dec %rdi
	jz done
	call helper
	jmp top
done:
	ret

	.p2align 4
helper:
	inc %rax
	ret

	.globl unwound
unwound:
	.cfi_startproc
	jmp *%rax
table_case:
	ret
	.cfi_endproc

# A function whose symbol is gone, and which only its unwind information tells from the one before.
	.cfi_startproc
	neg %rax
	ret
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A frame pointer addresses the caller's frame pointer, and the return address is the word after it.
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-16
	MOVD chain+0(FP), R0
	MOVD R29, R1
	MOVD $0, R2

next:
	CBZ  R1, done
	MOVD 8(R1), R3
	MOVD R3, (R0)(R2<<3)
	MOVD (R1), R1
	ADD  $1, R2
	CMP  $const_maxDepth, R2
	BLT  next

done:
	MOVD R2, ret+8(FP)
	RET

TEXT ·isChain(SB), NOSPLIT|NOFRAME, $0-25
	MOVD chain_base+0(FP), R0
	MOVD chain_len+8(FP), R2
	MOVD R29, R1

next:
	CBZ    R1, differs
	MOVD   8(R1), R3
	MOVD.P 8(R0), R4
	CMP    R3, R4
	BNE    differs
	MOVD   (R1), R1
	SUB    $1, R2
	CBNZ   R2, next
	MOVD   $1, R3
	MOVB   R3, ret+24(FP)
	RET

differs:
	MOVB ZR, ret+24(FP)
	RET

//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A frame pointer addresses the caller's frame pointer, and the return address is the word after it.
TEXT ·returnAddresses(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ chain+0(FP), DI
	MOVQ BP, SI
	XORQ CX, CX

next:
	TESTQ SI, SI
	JZ    done
	MOVQ  8(SI), AX
	MOVQ  AX, (DI)(CX*8)
	MOVQ  (SI), SI
	INCQ  CX
	CMPQ  CX, $const_maxDepth
	JLT   next

done:
	MOVQ CX, ret+8(FP)
	RET

TEXT ·isChain(SB), NOSPLIT|NOFRAME, $0-25
	MOVQ chain_base+0(FP), DI
	MOVQ chain_len+8(FP), CX
	LEAQ (DI)(CX*8), DI
	NEGQ CX
	MOVQ BP, SI

// A frame that matches one which had a caller has a caller too, so SI is never 0.
next:
	MOVQ 8(SI), AX
	CMPQ AX, (DI)(CX*8)
	JNE  done
	MOVQ (SI), SI
	INCQ CX
	JNZ  next

done:
	SETEQ ret+24(FP)
	RET

package host

import (
	"context"
	"errors"
	"fmt"

	"github.com/aicoresim/aicoresim/sim"
)

// A Plan is an aclnn call between its two phases.
type Plan struct {
	Name           string
	WorkspaceBytes int
	Run            func(workspace, stream int64)
}

// Planned is what an aclnn function's first phase gives.
type Planned struct {
	Executor, WorkspaceBytes int64
	Status                   Status
}

// PlanOperator is the first phase. include/aicoresim/op/aclnn.h writes the request.
func (c *Calls) PlanOperator(request []byte) Planned {
	plan, err := c.options.PlanOperator(request)
	if err != nil {
		refusal := &sim.Refusal{Status: sim.StatusParamInvalid, Reason: err.Error()}
		errors.As(err, &refusal)
		f := badCall("", "%sGetWorkspaceSize returns %s: %s", plan.Name, refusal.Status, refusal.Reason)
		return Planned{Status: c.runtime().refuse(Status(refusal.Status), f)}
	}
	c.lastExecutor++
	c.plans[c.lastExecutor] = plan
	return Planned{c.lastExecutor, int64(plan.WorkspaceBytes), success}
}

// RunOperator is the second phase, which uses its executor up.
func (c *Calls) RunOperator(executor, workspace int64, workspaceBytes uint64, stream int64) Status {
	plan, known := c.plans[executor]
	switch {
	case !known:
		return c.runtime().refuse(Status(sim.StatusParamNull), badCall("call GetWorkspaceSize before each run",
			"an aclnn function is given an executor that has run already, or that no GetWorkspaceSize gave"))
	case plan.WorkspaceBytes > 0 && (workspace == 0 || workspaceBytes < uint64(plan.WorkspaceBytes)):
		return c.runtime().refuse(Status(sim.StatusParamInvalid), badCall("allocate what GetWorkspaceSize asked for, and pass that",
			"%s needs a workspace of %d B, and is given a null pointer or a smaller size", plan.Name, plan.WorkspaceBytes))
	}
	delete(c.plans, executor)
	plan.Run(workspace, stream)
	return success
}

// Peek returns the bytes of device memory that an operator's host code reads.
func (r *Runtime) Peek(address int64, bytes int) ([]byte, error) {
	a := r.heap.find(address)
	if a == nil || a.freed() || address < a.address || address+int64(bytes) > a.end() {
		return nil, fmt.Errorf("its %d B lie in no allocation", bytes)
	}
	return a.data[address-a.address:][:bytes], nil
}

// Constant puts what the framework would on the device, such as tiling data, until free is called.
func (r *Runtime) Constant(name string, data []byte) (address int64, free func(), err error) {
	address, status := r.malloc(uint64(max(len(data), 1)))
	if status != success {
		return 0, nil, errors.New(r.lastMessage)
	}
	a := r.heap.find(address)
	a.variable, a.name = name, name
	a.resident.Overwrite(0, copy(a.data, data))
	return address, func() {
		r.l2.Drop(a.index, 0, a.bytes)
		r.heap.free(a, nil)
	}, nil
}

// Lend lets the child of an operator's kernel run on this program's memory. Its launch becomes l, as one of the program's.
func (r *Runtime) Lend(ctx context.Context, l Launch) *Given {
	l.Site = r.options.Here()
	return &Given{heap: r.heap, Launch: func(child Launch) error {
		l.Name, l.Main, l.Source = child.Name, child.Main, child.Source
		return r.Launch(ctx, l)
	}}
}

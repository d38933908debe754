; The counter is kept once, the address is recomputed, and only the loaded value needs slots.
; CHECK-LABEL: == kernel_barrier_in_loop
; CHECK-NEXT: 2 regions, 320 scratch bytes, kept { i32, i32 }{{$}}
; CHECK-NOT: call void @__hcamp_barrier
; CHECK: store i32 1, ptr %after
; CHECK: define
; CHECK-DAG: getelementptr i32, ptr %block
; CHECK-DAG: getelementptr inbounds { i32, i32 }, ptr %before
; CHECK-DAG: store i32 2147483647, ptr %after
define void @kernel_barrier_in_loop(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %address = getelementptr i32, ptr %block, i32 %x
  %mine = load i32, ptr %address
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @__hcamp_barrier()
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %tile_x
  br i1 %more, label %loop, label %done
done:
  store i32 %mine, ptr %address
  ret void
}

; A thread that has returned must not run the code after the barrier.
; CHECK-LABEL: == kernel_early_return
; CHECK-NEXT: 2 regions, 320 scratch bytes, kept { i32 }, threads stray
; CHECK: define
; CHECK: define
; CHECK: [[AWAITED:%.*]] = load i32
; CHECK: icmp eq i32 [[AWAITED]], 1
define void @kernel_early_return(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %is_inside = icmp slt i32 %x, 5
  br i1 %is_inside, label %inside, label %done
inside:
  call void @__hcamp_barrier()
  store i32 1, ptr %block
  br label %done
done:
  ret void
}

; A sum takes the slots of the one before it.
; CHECK-LABEL: == kernel_running_sum
; CHECK-NEXT: 3 regions, 320 scratch bytes
define void @kernel_running_sum(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %step = sitofp i32 %x to float
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %step, %entry ], [ %new_sum, %loop ]
  call void @__hcamp_barrier()
  %new_sum = fadd float %sum, 1.0
  call void @__hcamp_barrier()
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %tile_x
  br i1 %more, label %loop, label %done
done:
  store float %new_sum, ptr %block
  ret void
}

; Not if the one before is still needed.
; CHECK-LABEL: == kernel_previous_sum
; CHECK-NEXT: 3 regions, 576 scratch bytes
define void @kernel_previous_sum(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %step = sitofp i32 %x to float
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ %step, %entry ], [ %new_sum, %loop ]
  call void @__hcamp_barrier()
  %new_sum = fadd float %sum, 1.0
  call void @__hcamp_barrier()
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %tile_x
  br i1 %more, label %loop, label %done
done:
  store float %sum, ptr %block
  ret void
}

declare void @__hcamp_barrier() convergent

; 128 floats would take all 16 registers.
; CHECK-LABEL: == kernel_too_many
; CHECK: phi
; CHECK-NEXT: %row = load
define void @kernel_too_many(ptr %out, i32 %count) {
entry:
  %tile = alloca [128 x float]
  call void @fill(ptr nocapture %tile)
  %row = load <128 x float>, ptr %tile
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store <128 x float> %row, ptr %out
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_few
; CHECK: %row = load
; CHECK: phi
define void @kernel_few(ptr %out, i32 %count) {
entry:
  %tile = alloca [128 x float]
  call void @fill(ptr nocapture %tile)
  %row = load <32 x float>, ptr %tile
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store <32 x float> %row, ptr %out
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The loop would load what it has stored.
; CHECK-LABEL: == kernel_overwritten
; CHECK: %row = load
; CHECK: phi
define void @kernel_overwritten(ptr %out, i32 %count) {
entry:
  %tile = alloca [128 x float]
  call void @fill(ptr nocapture %tile)
  %row = load <128 x float>, ptr %tile
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store <128 x float> %row, ptr %tile
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @fill(ptr)

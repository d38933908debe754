declare i32 @thread_index()

; At most two iterations, since the index is below 16.
; CHECK-LABEL: == kernel_halo
; CHECK-NOT: phi
; CHECK-COUNT-2: store i32
; CHECK-NOT: {{store|phi}}
define void @kernel_halo(ptr %patch) {
entry:
  %own = call range(i32 0, 16) i32 @thread_index()
  br label %loop
loop:
  %i = phi i32 [ %own, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %patch, i32 %i
  store i32 %i, ptr %address
  %next = add nuw nsw i32 %i, 16
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_long
; CHECK: phi
; CHECK: store i32
; CHECK-NOT: store
define void @kernel_long(ptr %patch) {
entry:
  %own = call range(i32 0, 16) i32 @thread_index()
  br label %loop
loop:
  %i = phi i32 [ %own, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %patch, i32 %i
  store i32 %i, ptr %address
  %next = add nuw nsw i32 %i, 16
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

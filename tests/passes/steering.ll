declare void @__hcamp_barrier()

; The start, the loop's body, its test and the end. The running sum does not make the test work.
; CHECK-LABEL: == kernel_shared_count
; CHECK-NEXT: works works steers works{{$}}
define void @kernel_shared_count(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %address = getelementptr i32, ptr %block, i32 %x
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %larger, %loop ]
  %mine = load i32, ptr %address
  %larger = add i32 %sum, %mine
  call void @__hcamp_barrier()
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %tile_x
  br i1 %more, label %loop, label %done
done:
  store i32 %larger, ptr %address
  ret void
}

; CHECK-LABEL: == kernel_own_count
; CHECK-NEXT: works works{{$}}
define void @kernel_own_count(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %address = getelementptr i32, ptr %block, i32 %x
  br label %loop
loop:
  %counter = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %larger, %loop ]
  %mine = load i32, ptr %address
  %larger = add i32 %sum, %mine
  call void @__hcamp_barrier()
  %next = add i32 %counter, 1
  %more = icmp slt i32 %next, %x
  br i1 %more, label %loop, label %done
done:
  store i32 %larger, ptr %address
  ret void
}

; CHECK-LABEL: == kernel_window
define void @kernel_window(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %first = sub nsw i32 %x, %tile_x
  %last = add nsw i32 %x, %tile_x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, %last
  br i1 %more, label %loop, label %done
done:
  ; CHECK: final: stride 1
  %final = phi i32 [ %i, %loop ]
  ret void
}

; The end may wrap for some threads and not for others.
; CHECK-LABEL: == kernel_wrapping_end
define void @kernel_wrapping_end(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %first = sub nsw i32 %x, %tile_x
  %last = add i32 %x, %tile_x
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, %last
  br i1 %more, label %loop, label %done
done:
  ; CHECK: final: varying
  %final = phi i32 [ %i, %loop ]
  ret void
}

; CHECK-LABEL: == kernel_last_column
define void @kernel_last_column(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %column = add nsw i32 %tile_x, %x
  %is_last = icmp eq i32 %column, 99
  br i1 %is_last, label %edge, label %done
edge:
  ; CHECK: beyond: uniform
  %beyond = add nsw i32 %column, 1
  br label %done
done:
  ; CHECK-NEXT: afterwards: stride 1
  %afterwards = add nsw i32 %column, 1
  ret void
}

; Other threads get there too, by the second test.
; CHECK-LABEL: == kernel_either_test
define void @kernel_either_test(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  %is_first = icmp eq i32 %x, 0
  br i1 %is_first, label %edge, label %second
second:
  %is_top = icmp eq i32 %y, 0
  br i1 %is_top, label %edge, label %done
edge:
  ; CHECK: beyond: stride 1
  %beyond = add nsw i32 %x, 1
  br label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_flat_index
define void @kernel_flat_index(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %width = load i32, ptr %block
  ; CHECK: row: uniform
  %row = sdiv i32 %x, %width
  ; CHECK-NEXT: column: stride 1
  %column = srem i32 %x, %width
  ; CHECK-NEXT: is_first: uniform
  %is_first = icmp eq i32 %column, 0
  %left = add nsw i32 %column, -1
  ; CHECK: wrapped: stride 1
  %wrapped = select i1 %is_first, i32 %width, i32 %left
  %element = getelementptr [64 x float], ptr %scratch, i32 %row, i32 %wrapped
  store float 0.0, ptr %element
  ret void
}

; CHECK-LABEL: == kernel_window
define void @kernel_window(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = add nsw i32 %x, %k
  ; CHECK: clamped: stride 1
  %clamped = call i32 @llvm.smin.i32(i32 %index, i32 %tile_x)
  ; A limit that the loop may change is not known in advance.
  %limit = load i32, ptr %scratch
  ; CHECK: limited: probably stride 1
  %limited = call i32 @llvm.smin.i32(i32 %index, i32 %limit)
  %element = getelementptr [64 x i32], ptr %scratch, i32 %clamped, i32 %limited
  store i32 0, ptr %element
  %next = add nsw i32 %k, 1
  %more = icmp slt i32 %next, %tile_y
  br i1 %more, label %loop, label %done
done:
  ret void
}

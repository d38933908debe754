; CHECK-LABEL: == kernel_tall_window
; CHECK: [[FIRST:%.+]] = getelementptr i8, ptr %row1, i64 4096
; CHECK: %value7 =
; CHECK-NOT: 4096
; CHECK: %value8 =
; CHECK: [[LAST:%.+]] = getelementptr i8, ptr %row9, i64 4096
; A launch that fits the caches skips them all.
; CHECK: icmp eq i32 %path, 0
; CHECK: @llvm.prefetch.p0(ptr [[FIRST]], i32 0, i32 2, i32 1)
; CHECK: @llvm.prefetch.p0(ptr [[LAST]],
define void @kernel_tall_window(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path) {
entry:
  %data = load ptr, ptr %block
  %column = sext i32 %x to i64
  %top = getelementptr float, ptr %data, i64 %column
  %row1 = getelementptr i8, ptr %top, i64 8192
  %value1 = load float, ptr %row1
  %row2 = getelementptr i8, ptr %top, i64 16384
  %value2 = load float, ptr %row2
  %row3 = getelementptr i8, ptr %top, i64 24576
  %value3 = load float, ptr %row3
  %row4 = getelementptr i8, ptr %top, i64 32768
  %value4 = load float, ptr %row4
  %row5 = getelementptr i8, ptr %top, i64 40960
  %value5 = load float, ptr %row5
  %row6 = getelementptr i8, ptr %top, i64 49152
  %value6 = load float, ptr %row6
  %row7 = getelementptr i8, ptr %top, i64 57344
  %value7 = load float, ptr %row7
  %row8 = getelementptr i8, ptr %top, i64 65536
  %value8 = load float, ptr %row8
  %row9 = getelementptr i8, ptr %top, i64 73728
  %value9 = load float, ptr %row9
  ret void
}

; CHECK-LABEL: == kernel_loop_over_rows
; CHECK-NOT: prefetch
; CHECK: done:
; CHECK-NEXT: [[LAST:%.+]] = phi ptr [ %address, %loop ]
; CHECK-NEXT: [[AHEAD:%.+]] = getelementptr i8, ptr [[LAST]], i64 4096
; CHECK: @llvm.prefetch.p0(ptr [[AHEAD]],
define void @kernel_loop_over_rows(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path) {
entry:
  %data = load ptr, ptr %block
  %column = sext i32 %x to i64
  %top = getelementptr float, ptr %data, i64 %column
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr [2048 x float], ptr %top, i64 %row
  %value = load float, ptr %address
  %next = add i64 %row, 1
  %goes_on = icmp slt i64 %next, 17
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_loop_that_may_read_nothing
; CHECK-NOT: prefetch
define void @kernel_loop_that_may_read_nothing(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path) {
entry:
  %data = load ptr, ptr %block
  %column = sext i32 %x to i64
  %top = getelementptr float, ptr %data, i64 %column
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %latch ]
  %is_read = icmp ne i32 %y, 0
  br i1 %is_read, label %read, label %latch
read:
  %address = getelementptr [2048 x float], ptr %top, i64 %row
  %value = load float, ptr %address
  br label %latch
latch:
  %next = add i64 %row, 1
  %goes_on = icmp slt i64 %next, 17
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

declare void @__hcamp_barrier()

; CHECK-LABEL: == kernel_loop_with_barrier
; CHECK: [[NEXT:%.+]] = getelementptr i8, ptr %address, i64 8255
; CHECK-NEXT: @llvm.prefetch.p0(ptr [[NEXT]], i32 0, i32 2, i32 1)
define void @kernel_loop_with_barrier(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active, i32 %row_slots, i32 %path) {
entry:
  %data = load ptr, ptr %block
  %column = sext i32 %x to i64
  %top = getelementptr float, ptr %data, i64 %column
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr [2048 x float], ptr %top, i64 %row
  %value = load float, ptr %address
  call void @__hcamp_barrier()
  %next = add i64 %row, 1
  %goes_on = icmp slt i64 %next, 17
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

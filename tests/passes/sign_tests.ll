; CHECK-LABEL: == kernel_both_inside
; CHECK: [[X:%.*]] = icmp slt i32 %x, 0
; CHECK-NEXT: [[Y:%.*]] = icmp slt i32 %y, 0
; CHECK-NEXT: [[EITHER:%.*]] = or i1 [[X]], [[Y]]
; CHECK-NEXT: [[NEITHER:%.*]] = xor i1 [[EITHER]], true
; CHECK-NEXT: ret i1 [[NEITHER]]
define i1 @kernel_both_inside(i32 %x, i32 %y) {
  %bits = or i32 %x, %y
  %inside = icmp sgt i32 %bits, -1
  ret i1 %inside
}

; CHECK-LABEL: == kernel_no_sign_test
; CHECK: icmp sgt i32 %bits, 0
define i1 @kernel_no_sign_test(i32 %x, i32 %y) {
  %bits = or i32 %x, %y
  %positive = icmp sgt i32 %bits, 0
  ret i1 %positive
}

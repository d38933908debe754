; A register has 8 lanes here.
; CHECK-LABEL: == kernel_two_registers
; CHECK: [[LOW:%.*]] = phi <8 x i1>
; CHECK: [[HIGH:%.*]] = phi <8 x i1>
; CHECK: [[LOW_TEST:%.*]] = icmp slt <8 x i32>
; CHECK: [[HIGH_TEST:%.*]] = icmp slt <8 x i32>
; CHECK: [[LOW_LEFT:%.*]] = and <8 x i1> [[LOW]], [[LOW_TEST]]
; CHECK: [[HIGH_LEFT:%.*]] = and <8 x i1> [[HIGH]], [[HIGH_TEST]]
; CHECK: [[JOINED:%.*]] = shufflevector <8 x i1> [[LOW_LEFT]], <8 x i1> [[HIGH_LEFT]]
; CHECK: masked.store{{.*}} [[JOINED]])
; CHECK: [[ANY:%.*]] = or <8 x i1> [[LOW_LEFT]], [[HIGH_LEFT]]
; CHECK: bitcast <8 x i1> [[ANY]] to i8
; CHECK: icmp ne i8 %{{.*}}, 0
define void @kernel_two_registers(ptr %data, <16 x i1> %start, <16 x i32> %limit) {
entry:
  br label %loop
loop:
  %active = phi <16 x i1> [ %start, %entry ], [ %left, %loop ]
  %values = load <16 x i32>, ptr %data
  %is_below = icmp slt <16 x i32> %values, %limit
  %left = and <16 x i1> %active, %is_below
  %doubled = add <16 x i32> %values, %values
  call void @llvm.masked.store.v16i32.p0(<16 x i32> %doubled, ptr %data, i32 4, <16 x i1> %left)
  %bits = bitcast <16 x i1> %left to i16
  %any = icmp ne i16 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_all
; CHECK: [[BOTH:%.*]] = and <8 x i1>
; CHECK: bitcast <8 x i1> [[BOTH]] to i8
; CHECK: icmp eq i8 %{{.*}}, -1
define i1 @kernel_all(<16 x i32> %values) {
  %is_zero = icmp eq <16 x i32> %values, zeroinitializer
  %bits = bitcast <16 x i1> %is_zero to i16
  %all = icmp eq i16 %bits, -1
  ret i1 %all
}

; CHECK-LABEL: == kernel_four_registers
; CHECK-NOT: <8 x i1>
; CHECK: and <32 x i1>
define <32 x i1> @kernel_four_registers(<32 x i32> %values, <32 x i1> %active) {
  %is_zero = icmp eq <32 x i32> %values, zeroinitializer
  %both = and <32 x i1> %active, %is_zero
  ret <32 x i1> %both
}

; Each kernel has a loop with two entries. The driver verifies the result.

; A barrier in one case of a switch in a loop leaves this: a branch to both entries, on a condition
; that one of them takes in.
; CHECK-LABEL: == kernel_entry_holds_condition
; CHECK: irr.guard:
; CHECK-DAG: phi i1 [ %start, %entry ]
; CHECK-DAG: phi i1 [ %resumes, %entry ]
define void @kernel_entry_holds_condition(i1 %resumes, i1 %start, ptr %data) {
entry:
  br i1 %resumes, label %next, label %special
special:
  store volatile i32 1, ptr %data
  br label %next
next:
  %is_special = phi i1 [ %start, %entry ], [ false, %special ], [ true, %choice ]
  %goes_on = load volatile i1, ptr %data
  br i1 %goes_on, label %choice, label %done
choice:
  br i1 %is_special, label %special, label %next
done:
  ret void
}

; The inner loop's own value must come round again.
; CHECK-LABEL: == kernel_entry_is_a_loop
; CHECK-NOT: alloca
; CHECK: [[CARRIED:%[^ ]*]] = phi i32 [ %incremented, %first ], [ 1, %entry ]
; CHECK: irr.guard:
; CHECK: phi i32 [ %tripled, %second ], [ [[CARRIED]],
define void @kernel_entry_is_a_loop(i1 %starts_first, i32 %limit, ptr %data) {
entry:
  br i1 %starts_first, label %first, label %second
first:
  %value = phi i32 [ 1, %entry ], [ %incremented, %first ], [ %tripled, %second ]
  %incremented = add i32 %value, 1
  %repeats = icmp slt i32 %incremented, %limit
  br i1 %repeats, label %first, label %second
second:
  %factor = phi i32 [ 2, %entry ], [ %incremented, %first ]
  %tripled = mul i32 %factor, 3
  %goes_on = icmp slt i32 %tripled, 1000
  br i1 %goes_on, label %first, label %done
done:
  store i32 %tripled, ptr %data
  ret void
}

; Closes the programs that run from $INSTDIR, whose files Windows would not let us replace.
; A copy of Seekpane in any other folder is left alone.

!define MAY_QUERY_WAIT_AND_END 0x101001
!define LIST_BYTES 65536
!define GRACE_MS 5000

; NSIS wants the uninstaller's functions defined apart, with names that begin with "un.".
!macro DefineCloseRunning un
  ; Takes a process's id in $R3 and its handle in $R4.
  Function ${un}CloseProcess
    ${If} $R6 != "agreed"
      MessageBox MB_OKCANCEL|MB_ICONINFORMATION "Seekpane is running, and will be closed." /SD IDOK IDOK +2
        Abort "Nothing was changed."
      StrCpy $R6 "agreed"
    ${EndIf}
    ; A window closes when asked. One that hides in the tray, or an MCP server, has to be ended.
    nsExec::Exec '"$SYSDIR\taskkill.exe" /PID $R3'
    Pop $R5
    System::Call 'kernel32::WaitForSingleObject(p R4, i ${GRACE_MS}) i .R5'
    ${If} $R5 <> 0
      System::Call 'kernel32::TerminateProcess(p R4, i 1)'
      System::Call 'kernel32::WaitForSingleObject(p R4, i ${GRACE_MS})'
    ${EndIf}
  FunctionEnd

  Function ${un}CloseRunning
    System::Alloc ${LIST_BYTES}
    Pop $R0
    System::Call 'kernel32::K32EnumProcesses(p R0, i ${LIST_BYTES}, *i 0 R1)'
    ${DoWhile} $R1 > 0
      IntOp $R1 $R1 - 4
      IntPtrOp $R2 $R0 + $R1
      System::Call '*$R2(i .R3)'
      System::Call 'kernel32::OpenProcess(i ${MAY_QUERY_WAIT_AND_END}, i 0, i R3) p .R4'
      ${If} $R4 P<> 0
        System::Call 'kernel32::QueryFullProcessImageNameW(p R4, i 0, w .R5, *i ${NSIS_MAX_STRLEN})'
        ${If} $R5 == "$INSTDIR\seekpane.exe"
        ${OrIf} $R5 == "$INSTDIR\seekpane.com"
        ${OrIf} $R5 == "$INSTDIR\seekpane-cli.exe"
          Call ${un}CloseProcess
        ${EndIf}
        System::Call 'kernel32::CloseHandle(p R4)'
      ${EndIf}
    ${Loop}
    System::Free $R0
  FunctionEnd
!macroend

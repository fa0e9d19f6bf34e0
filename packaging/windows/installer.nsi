; The Windows installer. Build the bundle with packaging/build.py, then run makensis on this file.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
AllowSkipFiles off

!define ROOT "..\.."
!searchparse /file "${ROOT}\engine\base\version.py" 'VERSION = "' VERSION '"'
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Seekpane"
!define MUI_ICON "${ROOT}\build\windows\seekpane\seekpane.ico"
!define MUI_UNICON "${MUI_ICON}"

Name "Seekpane"
BrandingText "Seekpane ${VERSION}"
OutFile "${ROOT}\dist\seekpane-${VERSION}-setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Seekpane"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include Sections.nsh
!include WinVer.nsh
!include x64.nsh
!include running.nsh

!define MUI_COMPONENTSPAGE_NODESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "Seekpane is installed for you alone, and needs no administrator."
!define MUI_FINISHPAGE_RUN "$INSTDIR\seekpane.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Seekpane will be removed. Your settings, history, saved pages and keys are kept."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Seekpane"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "Seekpane installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The Seekpane authors"

!insertmacro DefineCloseRunning ""
!insertmacro DefineCloseRunning "un."

; Only our own files, by name: /D may have named a folder that holds others.
!macro RemoveProgram
  ${If} ${FileExists} "$INSTDIR\seekpane-cli.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\seekpane.exe"
  Delete "$INSTDIR\seekpane.com"
  Delete "$INSTDIR\seekpane-cli.exe"
!macroend

; The program does this, because NSIS would cut a PATH off at 1,024 characters.
!macro ChangePath change
  ClearErrors
  ExecWait '"$INSTDIR\seekpane.exe" --user-path ${change}' $0
  ${If} ${Errors}
  ${OrIf} $0 <> 0
    MessageBox MB_ICONEXCLAMATION "Your PATH could not be changed. Seekpane's folder is $INSTDIR." /SD IDOK
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

Section "Seekpane" Program
  SectionIn RO
  Call CloseRunning
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR\_internal\licences"
  File "${ROOT}\packaging\runtime-licences\NSIS.txt"
  SetOutPath "$INSTDIR"
  File /r "${ROOT}\dist\windows\seekpane\*"
  ; A terminal tries .com before .exe, so that `seekpane search` reaches the console program.
  CopyFiles /SILENT "$INSTDIR\seekpane-cli.exe" "$INSTDIR\seekpane.com"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; The window starts here. In our own folder, a browser that it opened would keep that from removal.
  SetOutPath "$PROFILE"
  CreateShortcut "$SMPROGRAMS\Seekpane.lnk" "$INSTDIR\seekpane.exe" "" "$INSTDIR\seekpane.exe" 0 \
    SW_SHOWNORMAL "" "Search the web"

  WriteRegStr HKCU "${LISTING}" "DisplayName" "Seekpane"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\seekpane.exe"
  WriteRegStr HKCU "${LISTING}" "Publisher" "The Seekpane authors"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
  SectionGetSize ${Program} $0
  WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0
SectionEnd

Section /o "Put the seekpane command on PATH" OnPath
  !insertmacro ChangePath add
  WriteRegDWORD HKCU "${LISTING}" "OnPath" 1
SectionEnd

Section "-Take back an earlier choice"
  ReadRegDWORD $0 HKCU "${LISTING}" "OnPath"
  ${If} $0 = 1
  ${AndIfNot} ${SectionIsSelected} ${OnPath}
    !insertmacro ChangePath remove
    DeleteRegValue HKCU "${LISTING}" "OnPath"
  ${EndIf}
SectionEnd

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "Seekpane needs 64-bit Windows 10 or newer." /SD IDOK
    Abort
  ${EndIf}
  ReadRegDWORD $0 HKCU "${LISTING}" "OnPath"
  ${GetParameters} $1
  ClearErrors
  ${GetOptions} $1 "/PATH" $2
  ${IfNot} ${Errors}
  ${OrIf} $0 = 1
    !insertmacro SelectSection ${OnPath}
  ${EndIf}
FunctionEnd

Section "Uninstall"
  Call un.CloseRunning
  ReadRegDWORD $0 HKCU "${LISTING}" "OnPath"
  ${If} $0 = 1
    !insertmacro ChangePath remove
  ${EndIf}
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Seekpane.lnk"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd

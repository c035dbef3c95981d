@echo off
rem The `lathe` command of the packaged app. It runs the app's own executable as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Lathe.exe" "%~dp0..\resources\app\dist\cli.js" %*
exit /b %errorlevel%

import type { Tool } from '../../contracts/tool.ts';
import { createDirectory, deleteFile, moveFile } from './arrange.ts';
import { editFile } from './edit.ts';
import { findFiles } from './find.ts';
import { getCurrentDirectory, getFileInfo } from './info.ts';
import { listDirectory } from './list.ts';
import { readFile, readFileLines } from './read.ts';
import { searchFilesAg } from './search.ts';
import { appendFile, writeFile } from './write.ts';

function twin(name: string, tool: Tool): Tool {
  return { ...tool, name, twinOf: tool.name };
}

export function fileTools(): Tool[] {
  return [
    readFile,
    readFileLines,
    writeFile,
    appendFile,
    editFile,
    deleteFile,
    moveFile,
    findFiles,
    searchFilesAg,
    listDirectory,
    getFileInfo,
    createDirectory,
    getCurrentDirectory,
    twin('list_dir', listDirectory),
    twin('search_code', searchFilesAg),
  ];
}

import { startLanguageServer } from "./server";

startLanguageServer();
